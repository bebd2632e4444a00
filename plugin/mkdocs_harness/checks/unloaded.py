"""Rules and references that nothing loads."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping, Sequence

from mkdocs_harness.analysis import Analysis, derived
from mkdocs_harness.analysis.assistants import is_prose
from mkdocs_harness.analysis.context.rule_advice import RuleAdvice, UnloadedRule, rule_advice
from mkdocs_harness.analysis.drafts import from_project
from mkdocs_harness.analysis.names.missing import has_verb
from mkdocs_harness.analysis.names.provided import example_config
from mkdocs_harness.analysis.names.reach import is_heard
from mkdocs_harness.analysis.plugins import hooks_that
from mkdocs_harness.analysis.scope import prompt_texts
from mkdocs_harness.checks.finding import Evidence, Facts, Finding, check, joined
from mkdocs_harness.checks.wording import likewise, quotation, quoted
from mkdocs_harness.model import Harness, Source, Text
from mkdocs_harness.model.paths import stem
from mkdocs_harness.opencode.layout import CONFIG_FILES
from mkdocs_harness.text.words import capitalised, count, listed

_WHY = "OpenCode loads a rule only when `instructions` lists it"
_LIST_IT = "List it in `instructions`, or give its path where it is needed."
_RULES_OF_OTHERS = (".claude/rules", ".cursor/rules", ".windsurf/rules", ".github/instructions")
_RULE_FILES = ("rules", "rules.md", "RULES.md", "instructions.md", "INSTRUCTIONS.md")
_ADVICE: dict[RuleAdvice, str] = {
    "load": "Load it",
    "on demand": "Leave it on demand",
    "skill": "Make it a skill",
}


def _sum_up_unloaded_rule(analysis: Analysis, findings: Sequence[Finding]) -> Finding:
    if findings[0].cause != "unloaded":
        names = quoted(one.subject for one in findings)
        message = f"The rules {names} are not loaded: {_WHY}. No prompt has their paths."
        return joined(findings)._replace(message=message)
    harness = analysis.harness
    rules = [_by_path(analysis)[finding.subject] for finding in findings]
    total = sum(document.kind == "rule" for document in harness.documents.values())
    opening = f"{len(rules):,} of the {count(total, 'rule')} are not loaded"
    if len(rules) == total:
        opening = f"None of the {count(total, 'rule')} is loaded"
    unnamed = [f"`{each.rule.name}`" for each in rules if not each.pointers]
    seen = "A model reads one only if it follows a pointer"
    if len(unnamed) == len(rules):
        seen = "No prompt points to any of them"
    elif unnamed:
        seen += f", and no prompt has the path of {listed(unnamed, 3, 'or')}"
    return joined(findings)._replace(
        message=f"{opening}: {_WHY}. {seen}.{_doubt(analysis)}",
        fix=_plan(rules) + _if_global(harness, rules),
    )


@check(
    id="unloaded-rule",
    title="Rules that nothing loads",
    topic="loading",
    severity="warning",
    about="A file in the rules folder that no `instructions` entry matches. OpenCode does not look "
    "in that folder by itself. Each rule gets advice and its cost, since loading them all is often "
    "worse. It is a note when prompts point to every such rule, and for another assistant's rule "
    "that a prompt speaks of with no path, or that goes with a `CLAUDE.md` which OpenCode loads. "
    "So is a lone file such as `.opencode/rules.md`.",
    summarise=_sum_up_unloaded_rule,
)
def unloaded_rule(analysis: Analysis) -> Iterator[Finding]:
    rules = rule_advice(analysis)
    doubt = _doubt(analysis)
    # When prompts point to every one of them, the team has most likely chosen this.
    is_mistake = any(not each.pointers for each in rules) and not doubt
    for each in rules:
        rule, entry = each.rule, from_project(analysis.harness, each.rule.source.path)
        seen = "only if it follows a pointer" if each.pointers else "only by chance"
        yield Finding(
            subject=rule.source.path,
            message=f"The rule `{rule.name}` is not loaded: {_WHY}. "
            f"A model reads it {seen}.{doubt}",
            fix=_advice(each) + _if_global(analysis.harness, [each]),
            evidence=(Evidence(rule.source, _advice(each)),),
            blocks=(rule.key,),
            severity=None if is_mistake else "note",
            cause="unloaded",
            facts=Facts(meant=entry if each.advice == "load" else ""),
        )
    if not doubt:
        yield from _rules_of_others(analysis)
        yield from _rules_in_one_file(analysis)


def _rules_in_one_file(analysis: Analysis) -> Iterator[Finding]:
    harness = analysis.harness
    for path in filter(harness.paths.has_file, (harness.folder + one for one in _RULE_FILES)):
        prompts = prompt_texts(analysis)
        is_named = any(path == one.source.path or path in one.content for one in prompts)
        is_listed = any(path in one.matches for one in harness.instructions)
        if not (is_named or is_listed or any(one.subject == path for one in harness.problems)):
            yield Finding(
                subject=path,
                message=f"The rule `{path}` is not loaded: {_WHY}. No prompt has its path.",
                fix=_LIST_IT,
                evidence=(Evidence(Source(path, 1)),),
                severity="note",
                cause="one file",
            )


def _rules_of_others(analysis: Analysis) -> Iterator[Finding]:
    """Their own assistant loads them unasked, so texts that were written for it give no path."""
    harness = analysis.harness
    folders = filter(harness.paths.has_folder, _RULES_OF_OTHERS)
    paths = [one for folder in folders for one in harness.paths.below(folder) if is_prose(one)]
    prompts = prompt_texts(analysis)
    # A copy among OpenCode's own rules stands for it.
    own = {stem(path) for path, one in harness.documents.items() if one.kind == "rule"}
    own.update(stem(text.source.path) for text in prompts)
    is_for_claude = any(text.source.path == "CLAUDE.md" for text in prompts)
    for path in paths:
        name = posixpath.basename(path)
        if stem(path) in own or name.startswith("README"):
            continue
        if any(name in text.content for text in prompts):  # a model can follow that
            continue
        said = _spoken_of(stem(path), prompts)
        if said or (is_for_claude and path.startswith(".claude/")):
            why = "A prompt says to follow it" if said else "`CLAUDE.md` is loaded without it"
            yield Finding(
                subject=path,
                message=f"The rule `{path}` is not loaded: {_WHY}. {why}, "
                "and no prompt has its path.",
                fix=_LIST_IT,
                evidence=(Evidence(Source(path, 1)), *said),
                severity="note",
                cause="of another assistant",
            )


def _spoken_of(name: str, prompts: Sequence[Text]) -> list[Evidence]:
    """As in "follow the release checklist", for `release-checklist`. One word is too common."""
    title = name.lower().replace("-", " ").replace("_", " ")
    texts = [text for text in prompts if " " in title and title in text.content.lower()]
    lines = ((text, *line) for text in texts for line in enumerate(text.content.split("\n"), 1))
    return [
        quotation(text.source_at(number), line)
        for text, number, line in lines
        if title in line.lower() and has_verb(line.lower().partition(title)[0], "follow", "see")
    ]


@derived
def _by_path(analysis: Analysis) -> Mapping[str, UnloadedRule]:
    return {each.rule.source.path: each for each in rule_advice(analysis)}


def _doubt(analysis: Analysis) -> str:
    """What may load the rules where we cannot see it."""
    harness = analysis.harness
    for each in harness.left_out:
        if each.path.endswith(CONFIG_FILES):
            return f" `{each.path}` was not read, and may list it."
    if not harness.config_files and (path := example_config(analysis)):
        return f" Each person's own copy of `{path}` may list it."
    for plugin in harness.plugins.values():
        code = plugin.code.content if plugin.code else ""
        can_inject = hooks_that(analysis, plugin, "configures") or any(
            "transform" in hook.name for hook in plugin.hooks
        )
        if "rules" in plugin.name or (can_inject and ("rules/" in code or '"rules"' in code)):
            return f" The plugin `{plugin.name}` may load rules itself."
    return ""


def _advice(each: UnloadedRule) -> str:
    advice = f"{_ADVICE[each.advice]} (about {count(each.tokens, 'token')}), since {each.reason}."
    if each.advice == "on demand" and not each.pointers:
        advice += " Add a line to `AGENTS.md` that says when to read it."
    return advice


def _plan(rules: Sequence[UnloadedRule]) -> str:
    by_advice = {advice: [each for each in rules if each.advice == advice] for advice in _ADVICE}
    steps = []
    if loads := by_advice["load"]:
        cost = count(sum(each.tokens for each in loads), "token")
        steps.append(f"load {count(len(loads), 'rule')} (about {cost} on every request)")
    if on_demand := by_advice["on demand"]:
        steps.append(f"leave {len(on_demand):,} on demand with a pointer to each")
    if skills := by_advice["skill"]:
        steps.append(f"turn {len(skills):,} into {'skills' if skills[1:] else 'a skill'}")
    plan = listed(steps)
    plan = f"{capitalised(plan)}."
    if len(loads) < len(rules):
        cost = count(sum(each.tokens for each in rules), "token")
        plan += f" Loading them all would add about {cost} to every request."
    return plan


def _if_global(harness: Harness, rules: Sequence[UnloadedRule]) -> str:
    if harness.folder or all(each.advice != "load" for each in rules):
        return ""
    return " If this folder is your global config, write `~/.config/opencode/` for `.opencode/`."


@check(
    id="unused-reference",
    title="Nothing points to a reference",
    topic="context",
    severity="note",
    about="A file in the references folder that no prompt, rule or skill names. OpenCode does not "
    "look in that folder by itself, so a model reads the file only by chance.",
    summarise=likewise,
)
def unused_reference(analysis: Analysis) -> Iterator[Finding]:
    harness = analysis.harness
    if any(keys[0] in ("reference", "references") for keys in harness.config):
        return  # OpenCode tells the model of such folders
    for path, document in harness.documents.items():
        is_reference = document.kind == "reference" and not document.name.isupper()
        if is_reference and not is_heard(analysis, document):
            yield Finding(
                subject=path,
                message=f"Nothing that a model is given points to `{path}`, so none is told of it.",
                fix="Say in a prompt, a skill or `AGENTS.md` when to read it, or delete it.",
                evidence=(Evidence(document.source),),
                blocks=(document.key,),
                cause="unused",
            )
