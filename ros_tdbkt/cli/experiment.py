import os
from enum import StrEnum
from itertools import islice, product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from ros_tdbkt.cli.options import AsJson, ConfigDirectory, Plot, Seed

if TYPE_CHECKING:
    from ros_tdbkt.sim.experiments.statistics import Comparison

app = Typer(help="Compare tracers and task policies.", no_args_is_help=True)

World = StrEnum("World", "paper persistent")
Protocol = StrEnum("Protocol", "published corrected")
Learners = Annotated[int, Option(min=2, max=200_000, help="How many simulated learners.")]


@app.command()
def accuracy(
    world: Annotated[World, Option(case_sensitive=False)] = World.paper,
    learners: Learners = 1000,
    seed: Seed = 0,
    slowness: Annotated[float, Option(min=0.01, max=100, help="True attempt times over assumed ones.")] = 1,
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    """How near each tracer's beliefs are to the truth: the paper's first experiment."""
    from ros_tdbkt.cli.output import print_json, print_table
    from ros_tdbkt.sim.experiments.accuracy import run_accuracy
    from ros_tdbkt.sim.experiments.statistics import compare

    result = run_accuracy(world, learners, seed, slowness, curves=plot is not None)
    tests = {
        name: {step: compare(by_step[step]) for step in by_step} for name, by_step in result.scores.items()
    }
    if plot:
        from ros_tdbkt.plots import plot_accuracy, save

        save(plot_accuracy(result), plot)
    if as_json:
        means = {
            name: {
                tracer: {step: by_step[step].groups[tracer].mean for step in by_step}
                for tracer in by_step[30].groups
            }
            for name, by_step in tests.items()
        }
        print_json({**means, "statistics": tests, "world": world, "learners": learners, "seed": seed})
        return
    titles = {"brier": "Brier score", "log_loss": "Log loss", "divergence": "Published divergence"}
    for name, by_step in tests.items():
        columns = {f"step {step}": test for step, test in by_step.items()}
        rows = (
            [tracer, *(str(test.groups[tracer]) for test in by_step.values())]
            for tracer in by_step[30].groups
        )
        print_table(f"{titles[name]} of {learners} simulated learners, ± 95% interval", ["", *columns], rows)
        if name != "log_loss":
            _print_tests(columns)


@app.command()
def teaching(
    protocol: Annotated[Protocol, Option(case_sensitive=False)] = Protocol.published,
    learners: Learners = 1000,
    seed: Seed = 0,
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    """Skills learned when each tracer picks what to teach: the paper's second experiment."""
    from ros_tdbkt.cli.output import print_json, print_table
    from ros_tdbkt.sim.experiments.statistics import compare
    from ros_tdbkt.sim.experiments.teaching import run_teaching

    test = compare(run_teaching(protocol, learners, seed))
    title = f"{learners} simulated learners, {protocol} protocol"
    if plot:
        from ros_tdbkt.plots import plot_teaching, save

        save(plot_teaching(test.groups, title), plot)
    if as_json:
        print_json(
            {
                "learned": {name: group.mean for name, group in test.groups.items()},
                "statistics": test,
                "protocol": protocol,
                "learners": learners,
                "seed": seed,
            }
        )
        return
    rows = ([name, str(group), f"{group.sd:.2f}"] for name, group in test.groups.items())
    print_table(f"Skills learned by {title}", ["", "mean ± 95% interval", "SD"], rows)
    _print_tests({"skills learned": test})


@app.command()
def tutoring(
    tracer: Annotated[list[str] | None, Option(help="A tracer, or `oracle`. Repeat for more.")] = None,
    policy: Annotated[list[str] | None, Option(help="difficulty, random, fixed or information.")] = None,
    kind: Annotated[
        list[str] | None,
        Option(help="usual, slow, lucky, careless, forgetful, misread, struggling or tinkering."),
    ] = None,
    extras: Annotated[
        list[str] | None, Option(help="neither (the default), next-step, strategy or both.")
    ] = None,
    learners: Learners = 30,
    tasks: Annotated[int, Option(min=1, help="Tasks in each session.")] = 3,
    seed: Seed = 0,
    jobs: Annotated[int, Option(min=1, max=256, help="Processes to use.")] = os.cpu_count() or 1,
    config: ConfigDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Whole sessions of the real tutor. Name tracers, policies, kinds or extras to cross only those."""
    from ros_tdbkt.cli.output import print_json, print_table, progress
    from ros_tdbkt.sim.experiments.statistics import describe
    from ros_tdbkt.sim.experiments.tutoring import (
        EXTRAS,
        GAINS,
        KINDS,
        NEITHER,
        ORACLE,
        Arm,
        Score,
        gains,
        run_tutoring,
        standard_arms,
        summarise,
    )
    from ros_tdbkt.tracing import TRACERS
    from ros_tdbkt.tutor.config import load_config
    from ros_tdbkt.tutor.curriculum import require_known
    from ros_tdbkt.tutor.selection import POLICIES

    for name, given, known in (
        ("tracer", tracer, [*TRACERS, ORACLE]),
        ("policy", policy, POLICIES),
        ("kind", kind, KINDS),
        ("extras", extras, EXTRAS),
    ):
        require_known(given or [], known, name, f"--{name}")
    loaded = load_config(config).changed("flow", tasks=tasks)
    crossed = product(
        tracer or ["tdbkt", "filter", ORACLE],
        policy or ["difficulty"],
        kind or ["usual"],
        extras or [NEITHER],
    )
    arms = list(map(Arm._make, crossed)) if tracer or policy or kind or extras else standard_arms()
    sessions = run_tutoring(loaded, arms, learners, seed, jobs)
    scores = iter(list(progress(sessions, len(arms) * learners)))
    by_arm = {arm: list(islice(scores, learners)) for arm in arms}
    results = {arm: describe(summarise(by_arm[arm])) for arm in arms}
    added = {arm: describe(differences) for arm, differences in gains(by_arm).items()}
    if as_json:
        listed = {
            name: [arm._asdict() | table[arm] for arm in table]
            for name, table in (("arms", results), ("added", added))
        }
        print_json(listed | {"learners": learners, "seed": seed})
        return
    tutored = Score._fields[: Score._fields.index("next_steps")]
    for title, table, measures in (
        (f"Means of {learners} simulated sessions of {tasks} tasks, ± 95% interval", results, tutored),
        ("The same sessions", results, Score._fields[len(tutored) :]),
        ("What the extras add, learner by learner, over neither", added, GAINS),
    ):
        if table:
            rows = ([*arm, *(str(table[arm][name]) for name in measures)] for arm in table)
            print_table(title, [name.replace("_", " ") for name in (*Arm._fields, *measures)], rows)


@app.command()
def mastery(
    log: Annotated[Path, Argument(help="Columns user_id, order_id, skill_name, correct and known.")],
    as_json: AsJson = False,
) -> None:
    """How well final beliefs predict people's known mastery, leaving one person out."""
    import numpy as np

    from ros_tdbkt.cli.output import print_json, print_table, progress
    from ros_tdbkt.sim.experiments.mastery import held_out_predictions, prediction_scores, read_people
    from ros_tdbkt.tutor.config import load_config

    people = read_people(log)
    folds = list(progress(held_out_predictions(people, load_config().tutor.tracing), len(people)))
    known = np.array([value for person in people for value in person.known.values()], dtype=float)
    scores = {
        method: prediction_scores(np.concatenate([fold[method] for fold in folds]), known)
        for method in folds[0]
    }
    if as_json:
        print_json({"scores": scores, "people": len(people), "skills": len(known)})
        return
    rows = ([method, *(f"{value:.3f}" for value in scores[method].values())] for method in scores)
    print_table(f"{len(known)} skills of {len(people)} people", ["", "Brier", "AUC", "accuracy"], rows)


def _print_tests(columns: "dict[str, Comparison]") -> None:
    from ros_tdbkt.cli.output import print_table

    def p(value: float) -> str:
        return "p < .001" if value < 0.001 else f"p = {value:.3f}"

    tests = list(columns.values())
    rows = [
        [f"ANOVA, F{tests[0].anova_df}", *(f"{test.anova_f:.0f}, {p(test.anova_p)}" for test in tests)],
        *(
            [
                f"{pairs[0].first} - {pairs[0].second}",
                *(f"{pair.cohens_d:+.2f}, {p(pair.tukey_p)}" for pair in pairs),
            ]
            for pairs in zip(*(test.pairs for test in tests), strict=True)
        ),
    ]
    print_table("Differences: Cohen's d, and Tukey's test", ["", *columns], rows)
