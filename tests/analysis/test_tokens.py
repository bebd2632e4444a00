"""The estimate, against counts that the o200k_base tokenizer gave."""

import pytest
from mkdocs_harness.analysis.context.tokens import estimate


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("Read the diff before you review it, and report each fault with its file and line.", 18),
        ("在审查之前先阅读改动，并为每个问题写明文件和行号。", 20),
        ("Прочитай изменения перед проверкой и укажи файл и строку для каждой ошибки.", 19),
        ('if (user.roles.length > 0) { return findUser(id, "admin"); }', 19),
    ],
)
def test_each_script_is_within_a_fifth(line, tokens):
    assert estimate(f"{line}\n" * 10) == pytest.approx(tokens * 10, rel=0.2)


def test_line_ends_and_odd_texts():
    assert estimate("a b\r\n" * 50) == estimate("a b\n" * 50)
    assert (estimate(""), estimate("a"), estimate("\ud800")) == (0, 1, 1)
