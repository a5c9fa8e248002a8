"""Each guide's commands, files and Python, run in order as a reader would run them."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("guide", sorted(ROOT.glob("docs/guide-*.md")), ids=lambda path: path.stem)
def test_a_guide_can_be_followed(guide, command, tmp_path, monkeypatch):
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```(\w*)\n(.*?)```", guide.read_text(encoding="utf-8"), re.S)
    assert blocks
    variables = {}
    for language, text in blocks:
        if language == "sh":
            for line in text.replace("\\\n", "").splitlines():
                program, *words = shlex.split(line, comments=True)
                assert program == "osteon", line
                command(*words)
                if "-o" in words:
                    assert Path(words[words.index("-o") + 1]).exists(), line
        elif language == "toml":
            Path(re.match(r"# (\S+)\n", text)[1]).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, variables)
        else:
            assert language == "rust", "only Rust blocks are run elsewhere, as doctests"
