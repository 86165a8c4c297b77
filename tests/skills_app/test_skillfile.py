from skills_app import skillfile

GUIDE = "---\nname: extra\ndescription: Does things.\n---\nFirst step.\nSecond step."


def test_a_guide_saved_on_windows_reads_the_same():
    assert skillfile.parse("\ufeff" + GUIDE.replace("\n", "\r\n")) == skillfile.parse(GUIDE)
