import os
import subprocess
import sys

from tests.repository import ROOT


def test_the_web_process_starts_without_the_large_libraries(tmp_path):
    """They are for the workers, or for rare pages."""
    script = "import sys, django; django.setup(); import config.urls; print(*sys.modules)"
    env = {"DATA_DIR": str(tmp_path), "ENV_FILE": os.devnull, "DJANGO_SETTINGS_MODULE": "config.settings"}
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=env, capture_output=True, text=True, check=True)
    assert {"anthropic", "apprise", "faster_whisper", "huggingface_hub", "mcp"} & set(done.stdout.split()) == set()
