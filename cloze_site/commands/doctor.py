"""``doctor``: says what is wrong and how to mend it. Exits with 1 if anything is."""

from argparse import ArgumentParser, Namespace

from cloze_site.commands.startup import load_site


def configure(parser: ArgumentParser) -> None:
    """It has no options."""


def run(arguments: Namespace) -> int:
    load_site()
    from cloze_site.upkeep.checkup import Level, examine

    problems = 0
    for finding in examine():
        print(f"{finding.level:<8}{finding.text}")
        if finding.remedy:
            print(f"{'':<8}{finding.remedy}")
        problems += finding.level == Level.PROBLEM
    print(f"\nProblems: {problems}" if problems else "\nNo problems found.")
    return 1 if problems else 0
