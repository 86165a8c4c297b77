import textwrap

import pytest

from skills_app import guides, loader
from skills_app.tools import ToolContext

HEADER = "from skills_app.tools import *\nfrom conversations.models import Marker\nimport time\n"


@pytest.fixture
def add_skill(tmp_path, settings):
    """Call it to write a skill under SKILLS_DIRS."""
    settings.SKILLS_DIRS = [tmp_path]

    def add(name="extra", tools="", guide=None):
        folder = tmp_path / name
        folder.mkdir(exist_ok=True)
        (folder / "SKILL.md").write_text(guide or f"---\nname: {name}\ndescription: Does things.\n---\nSecret steps.")
        (folder / "tools.py").write_text(HEADER + textwrap.dedent(tools))
        loader.installed.cache_clear()
        return folder

    yield add
    loader.installed.cache_clear()


@pytest.fixture
def context():
    return lambda scope="one": ToolContext(scope=scope, guides=guides.active())
