"""`tdbkt strategy`: tell trial and error from thinking, and trace skills by it."""

import csv
import sys
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from ros_tdbkt.cli.options import AsJson, ConfigDirectory, Seed
from ros_tdbkt.errors import InputError

if TYPE_CHECKING:
    from ros_tdbkt.models.strategy.classifier import Classifier
    from ros_tdbkt.models.strategy.comparison import Score
    from ros_tdbkt.models.strategy.rules import Rules
    from ros_tdbkt.models.strategy.tables import Mastery
    from ros_tdbkt.models.strategy.telemetry import Play

app = Typer(
    help="Tell trial and error from thinking, and trace skills by it.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

FAMILY_NAMES = "adaboost, bagging, bayes-net, tree, perceptron, naive-bayes or forest"
PAPERS_TAUS = [10.0, 20.0, 30.0]

Data = Annotated[list[Path], Argument(help="Telemetry CSV, event logs, or directories that hold event logs.")]
ClassifierFile = Annotated[
    Path | None, Option("--classifier", metavar="FILE", help="By default the shipped one, for circuits.")
]
RulesFile = Annotated[
    Path | None,
    Option("--rules", metavar="FILE", help="Evidence rules; by default the shipped ones, for circuits."),
]
MasteryFile = Annotated[
    Path | None,
    Option("--mastery", metavar="FILE", help="CSV user_id,skill_name,mastery, to score skills against."),
]


@app.command()
def compare(
    data: Data,
    family: Annotated[
        list[str] | None, Option(help=f"{FAMILY_NAMES}. Repeat for more; by default all.")
    ] = None,
    tau: Annotated[list[float], Option(help="A window's seconds. Repeat for more.")] = PAPERS_TAUS,
    rules: RulesFile = None,
    mastery: MasteryFile = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Compare families of classifier and window lengths, leaving one learner out."""
    from ros_tdbkt.cli.output import progress
    from ros_tdbkt.models.strategy.comparison import left_out, score
    from ros_tdbkt.models.strategy.training import FAMILIES
    from ros_tdbkt.models.strategy.windows import by_learner

    _require_valid(family or [], tau)
    plays = _plays(data)
    evidence, truth = _rules(rules, plays), _mastery(mastery, plays)
    if len({play.learner for play in plays}) < 2:
        raise InputError(f"{data[0]}: leaving one learner out takes at least two learners")
    trials, scores = list(product(family or FAMILIES, tau)), []
    for name, seconds in progress(trials):
        learners = by_learner(plays, seconds)
        scores.append(score(name, learners, dict(left_out(learners, name, seed)), evidence, truth))
    _report("Leaving one learner out", scores, plays, truth, as_json)


@app.command()
def train(
    data: Data,
    out: Annotated[
        Path, Option(metavar="FILE", help="The tutor reads strategy.json in its config directory.")
    ],
    family: Annotated[str, Option(help=f"{FAMILY_NAMES}.")] = "forest",
    tau: Annotated[float, Option(help="A window's seconds.")] = 20,
    who: Annotated[str, Option(help="What to call the learners, in the file.")] = "learners",
    seed: Seed = 0,
) -> None:
    """Train a classifier on the labelled stretches."""
    from ros_tdbkt.files import read_json, require_replaceable
    from ros_tdbkt.models.strategy import training
    from ros_tdbkt.models.strategy.classifier import Classifier, save_classifier
    from ros_tdbkt.models.strategy.windows import windows

    _require_valid([family], [tau])
    # Not `load_classifier`, which answers a model that cannot run with "train it again".
    require_replaceable(out, lambda path: read_json(path, Classifier), "a classifier")
    classifier = training.train(windows(_plays(data), tau), family, seed, who)
    save_classifier(out, classifier)
    print(f"Wrote {out}, trained on {classifier.trained_on}, to tell {', '.join(classifier.strategies)}")


@app.command()
def score(
    data: Data,
    classifier: ClassifierFile = None,
    rules: RulesFile = None,
    mastery: MasteryFile = None,
    as_json: AsJson = False,
) -> None:
    """Score a trained classifier on other learners' labels, their mastery, or both."""
    from ros_tdbkt.models.strategy import comparison
    from ros_tdbkt.models.strategy.windows import by_learner

    plays = _plays(data)
    trained, truth = _classifier(classifier, plays), _mastery(mastery, plays)
    learners = by_learner(plays, trained.tau)
    guesses = {learner: [name for name, _ in trained.classify(own)] for learner, own in learners.items()}
    result = comparison.score(trained.family, learners, guesses, _rules(rules, plays), truth)
    _report(f"Trained on {trained.trained_on}", [result], plays, truth, as_json)


@app.command()
def trace(
    data: Data,
    classifier: ClassifierFile = None,
    rules: RulesFile = None,
    windows: Annotated[bool, Option("--windows", help="Print each window's strategy instead.")] = False,
) -> None:
    """Print each learner's understanding of each skill (the paper's Equation 3), as CSV."""
    from ros_tdbkt.models.strategy import tracer
    from ros_tdbkt.models.strategy.windows import by_learner
    from ros_tdbkt.tables import as_text

    plays = _plays(data)
    trained, evidence = _classifier(classifier, plays), _rules(rules, plays)
    if not (windows or evidence or any(play.skills for play in plays)):
        raise InputError(f"{data[0]}: names no skills; add a column `skills`, or give --rules or --windows")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    header = ("problem_id", "start", "end", "strategy", "chance") if windows else ("skill_name", "belief")
    writer.writerow(("user_id", *header))
    for learner, own in by_learner(plays, trained.tau).items():
        found = trained.classify(own)
        if windows:
            writer.writerows(
                (as_text(learner), as_text(play.problem), start, end, strategy, round(chance, 3))
                for (play, start, end), (strategy, chance) in zip(own, found, strict=True)
            )
        else:
            beliefs = tracer.trace(own, (strategy for strategy, _ in found), evidence).beliefs
            writer.writerows(
                (as_text(learner), as_text(skill), round(beliefs[skill], 6)) for skill in beliefs
            )


@app.command()
def telemetry(data: Data, out: Annotated[Path, Option(metavar="FILE", help="The CSV to write.")]) -> None:
    """Write sessions' telemetry as CSV, to look at or to label."""
    from ros_tdbkt.models.strategy.tables import write_telemetry

    _require_new(out)
    write_telemetry(out, plays := _plays(data))
    print(f"Wrote {len(plays)} plays to {out}")


@app.command()
def simulate(
    out: Annotated[Path, Option(metavar="DIR", help="For telemetry.csv and mastery.csv.")],
    population: Annotated[str, Option(help="training, slow, hasty, erratic or discreet.")] = "training",
    learners: Annotated[int, Option(min=1, max=10_000)] = 20,
    tasks: Annotated[int, Option(min=1, help="Tasks in each session.")] = 3,
    tutored: Annotated[bool, Option(help="With no help, mastery never changes.")] = True,
    seed: Seed = 0,
    config: ConfigDirectory = None,
) -> None:
    """Write labelled telemetry of simulated learners, and what they had mastered at the end."""
    from numpy.random import SeedSequence

    from ros_tdbkt.cli.output import progress
    from ros_tdbkt.models.strategy.tables import write_mastery, write_telemetry
    from ros_tdbkt.sim.strategist import POPULATIONS
    from ros_tdbkt.sim.telemetry import labelled_session
    from ros_tdbkt.tutor.config import load_config
    from ros_tdbkt.tutor.curriculum import require_known

    require_known([population], POPULATIONS, "population", "--population")
    _require_new(table := out / "telemetry.csv", truth := out / "mastery.csv")
    loaded = load_config(config).changed(
        "flow", tasks=tasks, next_step=False, help="full" if tutored else "none"
    )
    plays: list[Play] = []
    mastery: dict[tuple[str, str], float] = {}
    for number, own_seed in enumerate(progress(SeedSequence(seed).generate_state(learners).tolist()), 1):
        own, mastered = labelled_session(
            loaded, population, name := f"{population}-{seed}-{number}", own_seed
        )
        plays += own
        mastery |= {(name, skill): float(skill in mastered) for skill in loaded.skills}
    write_telemetry(table, plays)
    write_mastery(truth, mastery)
    print(f"Wrote {table} and {truth}. Next: tdbkt strategy compare {table} --mastery {truth}")


def _require_valid(families: Sequence[str], taus: Sequence[float]) -> None:
    from ros_tdbkt.models.strategy.classifier import LONGEST_TAU, SHORTEST_TAU
    from ros_tdbkt.models.strategy.training import FAMILIES
    from ros_tdbkt.tutor.curriculum import require_known

    require_known(families, FAMILIES, "family", "--family")
    if not all(SHORTEST_TAU <= tau <= LONGEST_TAU for tau in taus):
        raise InputError(f"--tau: give from {SHORTEST_TAU} to {LONGEST_TAU} seconds")


def _require_new(*paths: Path) -> None:
    """Someone may have labelled it since."""
    for path in filter(Path.exists, paths):
        raise InputError(f"{path}: is there already; give another --out")


def _plays(data: Sequence[Path]) -> "list[Play]":
    from ros_tdbkt.tutor.plays import read_plays

    if not (plays := read_plays(data)):
        raise InputError(f"{data[0]}: no task was given there")
    return plays


def _classifier(path: Path | None, plays: "Sequence[Play]") -> "Classifier":
    from ros_tdbkt.models.strategy.classifier import load_classifier
    from ros_tdbkt.tutor.config import CLASSIFIER, SHIPPED_STRATEGY

    classifier = load_classifier(path := path or SHIPPED_STRATEGY / CLASSIFIER)
    names = {action.name for play in plays for action in play.actions if action.is_move}
    if strange := names - set(classifier.actions):
        trouble = f"{path}: was not trained on the actions {', '.join(sorted(strange)[:8])}"
        if strange == names:
            raise InputError(f"{trouble}; train a classifier, and give it with --classifier")
        print(f"{trouble}; they count only towards rates and gaps", file=sys.stderr)
    return classifier


def _rules(path: Path | None, plays: "Sequence[Play]") -> "Rules":
    """Of the shipped rules, only those for skills that these plays involve."""
    from ros_tdbkt.models.strategy.rules import read_rules, silent_skills
    from ros_tdbkt.tutor.config import SHIPPED_STRATEGY

    rules = read_rules(path or SHIPPED_STRATEGY / "rules.yaml")
    if path is None:
        involved = {skill for play in plays for skill in play.skills}
        return {skill: rules[skill] for skill in rules if skill in involved}
    if silent := silent_skills(rules, plays):
        print(f"{path}: no rule ever fires for {', '.join(silent)}", file=sys.stderr)
    return rules


def _mastery(path: Path | None, plays: "Sequence[Play]") -> "Mastery":
    """Only a skill that one of the learner's problems involved is scored."""
    from ros_tdbkt.models.strategy.tables import read_mastery

    involved = {(play.learner, skill) for play in plays for skill in play.skills}
    mastery = {key: value for key, value in (read_mastery(path) if path else {}).items() if key in involved}
    if path and not mastery:
        raise InputError(f"{path}: none of its learners and skills is in the telemetry's user_id and skills")
    return mastery


def _report(
    title: str, scores: "Sequence[Score]", plays: "Sequence[Play]", truth: "Mastery", as_json: bool
) -> None:
    from ros_tdbkt.cli.output import print_json, print_table
    from ros_tdbkt.models.strategy.comparison import baselines

    learners, others = len({play.learner for play in plays}), baselines(plays, truth) if truth else {}
    if as_json:
        print_json({"learners": learners, "skills": len(truth), "scores": scores, "baseline_mse": others})
        return
    header = ["family", "tau", "windows", "accuracy", "majority"]
    header += (f"skill MSE, {method}" for method in scores[0].skill_mse)
    rows = (
        [
            s.family,
            f"{s.tau:g}",
            str(s.windows),
            *(f"{v:.3f}" for v in (s.accuracy, s.majority, *s.skill_mse.values())),
        ]
        for s in scores
    )
    print_table(f"{title}; scored on {learners} learners", header, rows)
    if len(scores) == 1:
        counts = ([label, *map(str, row.values())] for label, row in scores[0].confusion.items())
        print_table("Windows", ["labelled, classified", *scores[0].confusion], counts)
    if others:
        print(f"Skill MSE over {len(truth)} skills: " + ", ".join(f"{m} {v:.3f}" for m, v in others.items()))
