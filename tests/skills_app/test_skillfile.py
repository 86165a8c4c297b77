import pytest
import yaml

from skills_app import skillfile

GUIDE = "---\nname: extra\ndescription: Does things.\n---\nFirst step.\nSecond step."


def test_a_guide_saved_on_windows_reads_the_same():
    assert skillfile.parse("\ufeff" + GUIDE.replace("\n", "\r\n")) == skillfile.parse(GUIDE)


@pytest.mark.parametrize(
    "description", ["Cambios: cuándo y cómo", "Del pedido #12 al final", 'Dice "no": deriva', "Usar si:"]
)
def test_a_description_is_taken_as_the_sentence_that_it_is_and_stored_as_valid_yaml(description):
    text = skillfile.normalise(GUIDE.replace("Does things.", description))
    assert skillfile.parse(text).description == yaml.safe_load(text.split("---")[1])["description"] == description


def test_a_header_that_cannot_be_read_names_its_line():
    with pytest.raises(skillfile.InvalidSkill, match=r"^The header cannot be read near line 2\. Write each field"):
        skillfile.parse(GUIDE.replace("extra", "extra: más"))
