"""What OpenCode 2 checks in a shell line."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mkdocs_harness.opencode.v2.shell import scan


@pytest.mark.parametrize(
    ("line", "commands"),
    [
        ("make && make test || echo 'a; b' &", ["make", "make test", "echo 'a; b'"]),
        ("CI=1 time npm test # then rest", ["CI=1 time npm test"]),
        ('echo "$(date) `id`"', ['echo "$(date) `id`"', "date", "id"]),
        ("time -p { make; }; time ! [[ -d a ]]; time -p ls", ["make", "time -p ls"]),
        ("diff <(ls a) b", ["diff <(ls a) b", "ls a"]),
        ("if true; then rm a; else rm b; fi", ["true", "rm a", "rm b"]),
        ("for f in $(ls); do cat $f; done", ["ls", "cat $f"]),
        ("case $a in x|y) pwd;; *) id;; esac", ["pwd", "id"]),
        ("clean() { rm a; }; clean", ["rm a", "clean"]),
        ("sh -c 'rm a'; eval 'rm b'", ["sh -c 'rm a'", "eval 'rm b'"]),
        # A redirect is in its own command's text, or is checked alone.
        ("ls | sort > out", ["ls", "sort > out"]),
        ("> out", ["> out"]),
        ("(ls) > out", ["ls", "> out"]),
        ("{ ls; } 2>&1", ["ls"]),
        ("cat <<E\n$(id)\nE", ["cat <<E\n$(id)\nE", "id"]),
        ("cat <<'E'\n$(id)\nE", ["cat <<'E'\n$(id)\nE"]),
        # What passes unchecked, though not what is substituted in it.
        ("[ -f a ] && [[ -f b ]] && (( 1 + 1 ))", ["[ -f a ]"]),
        ("A=1; export B=$(id); unset A", ["id"]),
        ("export A=1 > out", ["export A=1 > out"]),
        ("cd src > out", []),
        ("cd; cd -; cd $A; popd", ["cd", "cd -", "cd $A", "popd"]),
    ],
)
def test_the_commands_of_a_line(line, commands):
    found = scan(line)
    assert (sorted(found.commands), found.well_formed) == (sorted(commands), True)


def test_only_a_change_of_folder_is_seen_to_leave_the_project():
    assert scan("cat /etc/hosts; rm ../a; cd ../b").paths == ("../b/",)


@pytest.mark.parametrize(
    "line",
    [
        "echo 'open",
        "ls &&",
        "ls )",
        "if true; then ls",
        "cat <<E\nno end",
        "alias ls=rm",
        "set -k",
        "echo ${A@P}",
        "echo " + "$(" * 40 + "id" + ")" * 40,
        "echo " + "a" * 70_000,
    ],
    ids=lambda line: line[:20],
)
def test_a_line_that_it_cannot_read(line):
    assert not scan(line).well_formed


PIECES = ["a", " ", "\n", "\\", "$", "$(", "${", "((", "[[", "]]", "<<", "if ", "case ", "for "]


@given(st.lists(st.sampled_from([*PIECES, *"(){}'\"`;&|<>#="]), max_size=12).map("".join))
def test_any_text_gets_an_answer(line):
    assert all(command.strip() for command in scan(line).commands)
