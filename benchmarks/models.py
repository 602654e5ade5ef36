"""Times the models of answers: BKT beside pyBKT, the HawkesKT protocol, prerequisites, and growth.

python benchmarks/models.py bkt TRAIN TEST      needs pyBKT's C++ build
python benchmarks/models.py protocol LOG...
python benchmarks/models.py prerequisites
python benchmarks/models.py growth [MODEL...]
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from sklearn.metrics import ndcg_score
from threadpoolctl import threadpool_limits

from ros_tdbkt.models import evaluation, relations
from ros_tdbkt.models.bkt import BKT, ForgetfulBKT
from ros_tdbkt.models.catalogue import MODELS
from ros_tdbkt.models.hawkes import Hawkes
from ros_tdbkt.models.log import Log
from ros_tdbkt.models.model import auc
from ros_tdbkt.sim.answers import answers, random_prerequisites


def timed[T](work: Callable[[], T]) -> tuple[T, float]:
    started = time.process_time()
    return work(), time.process_time() - started


def bkt(train_path: str, test_path: str) -> None:
    from pyBKT.fit import E_step  # noqa: F401  The pure-Python build, which is far slower, has none.
    from pyBKT.models import Model

    train, test = Log.read(train_path), Log.read(test_path)
    train_table, test_table = (
        log.table().reset_index(drop=True).astype({"user_id": str, "skill_name": str})
        for log in (train, test)
    )
    print(f"First fit, with compiling or loading: {timed(lambda: BKT.fit(train))[1]:.2f} s")
    for kind in (BKT, ForgetfulBKT):
        times = []
        for seed in range(3):
            peer = Model(seed=seed, num_fits=5, parallel=False)
            _, peer_sec = timed(partial(peer.fit, data=train_table.copy(), forgets=kind.FORGETS))
            model, sec = timed(partial(kind.fit, train))
            times.append((sec, peer_sec))
        sec, peer_sec = np.median(times, axis=0)
        theirs = (
            peer.predict(data=test_table.copy())["correct_predictions"].sort_index().fillna(0.5).to_numpy()
        )
        area, peer_area = auc(test.correct, model.predict(test)), auc(test.correct, theirs)
        print(f"{kind.__name__}: {sec:.4f} s against {peer_sec:.2f} s, {peer_sec / sec:.0f} times")
        print(f"  AUC {area:.4f} against {peer_area:.4f}")

        names = "prior", "learns", "forgets", "guesses", "slips"
        values = np.array(
            [[np.ravel(peer.coef_[skill][name])[0] for name in names] for skill in model.skills]
        )
        # Where pyBKT gives NaN, or a guess or slip of 0 or 1, some answers are impossible.
        sound = np.append((np.abs(values[:, 3:] - 0.5) < 0.5 - 1e-6).all(axis=1), False)
        same = replace(model, parameters=np.where(sound[:, None], np.pad(values, ((0, 1), (0, 0))), 0.3))
        gaps = np.abs(same.predict(test) - theirs)[sound[model.places(test)[0]]]
        print(f"  With its parameters, {len(gaps):,} of {len(test):,} rows agree within {gaps.max():.0e}")


def protocol(*paths: str) -> None:
    log = evaluation.first_rows(Log.read(*paths), 50)
    for name, kind in MODELS.items():
        first_sec = timed(partial(kind.fit, evaluation.warm_up_rows(log)))[1]
        results = []
        for train, test in evaluation.folds(log, 5):
            (model, sec), scored = timed(partial(kind.fit, train)), evaluation.after_first_answer(test)
            area = auc(test.correct[scored], model.predict(test)[scored])
            results.append((area, sec, sec / getattr(model, "epochs", np.inf)))
        area, sec, epoch_sec = np.mean(results, axis=0)
        print(f"{name:18} AUC {area:.4f}; first fit {first_sec:.1f} s", end="; ")
        print(f"{sec:.3f} s a fold" + (f", {epoch_sec:.4f} s an epoch" if epoch_sec else ""))


def prerequisites() -> None:
    others = ~np.eye(20, dtype=bool)
    for learners in (300, 2000, 10_000):
        results = []
        for seed in range(10):
            rng = np.random.default_rng(seed)
            needs = random_prerequisites(20, rng)
            log = Log.from_table(answers(needs, learners, 50, rng))
            model, gap = Hawkes.fit(log), relations.usual_gap(log)
            rankings = (
                *(relations.prerequisite_scores(model, each) for each in (gap, 1)),
                rng.random((20, 20)),
            )
            truth, *rankings = (
                each[others].reshape(20, 19)[needs.any(axis=1)] for each in (needs, *rankings)
            )
            edges = [
                (int(edge.skill[1:]), int(edge.needs[1:]))
                for edge in relations.prerequisite_graph(log, gap).edges
            ]
            ancestors = np.linalg.matrix_power(needs | ~others, 20)
            right, found = (sum(graph[edge] for edge in edges) for graph in (ancestors, needs))
            results.append(
                [*(ndcg_score(truth, each) for each in rankings), right, len(edges), found, needs.sum()]
            )
        usual, published, chance, right, drawn, found, true = np.mean(results, axis=0)
        print(f"{learners} learners: NDCG {usual:.3f}, {published:.3f} as published, {chance:.3f} by chance")
        print(f"  {right / drawn:.0%} of edges true, {found / true:.0%} of direct ones found")


def growth(*names: str) -> None:
    rng = np.random.default_rng(0)
    needs = random_prerequisites(100, rng)
    with tempfile.TemporaryDirectory() as folder:
        shapes = (3000, 100), (30_000, 100), (1, 2000), (1, 20_000)
        paths = [Path(folder, f"{learners}x{each}.csv") for learners, each in shapes]
        for path, shape in zip(paths, shapes, strict=True):
            answers(needs, *shape, rng).to_csv(path, index=False)
        for name in names or ("bkt", "irt", "pfa", "hawkes", "best"):
            for path in paths:
                done = subprocess.run(
                    [sys.executable, __file__, "once", name, path], check=True, capture_output=True
                )
                print(f"{name:7}{path.stem:10} {done.stdout.decode().strip()}", flush=True)


def once(name: str, path: str) -> None:
    """Memory is the process's peak, and that less what it held before reading."""

    def peak_mb() -> float:
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1000

    rng = np.random.default_rng(0)
    small = Log.from_table(answers(random_prerequisites(5, rng), 20, 10, rng))
    MODELS[name].fit(small).predict(small)
    before = peak_mb()
    log, read_sec = timed(partial(Log.read, path))
    model, fit_sec = timed(partial(MODELS[name].fit, log))
    predict_sec = timed(partial(model.predict, log))[1]
    print(f"read {read_sec:.2f} s, fit {fit_sec:.3f} s, predict {predict_sec:.2f} s", end="; ")
    print(f"{peak_mb():.0f} MB, {peak_mb() - before:.0f} added")


if __name__ == "__main__":
    with threadpool_limits(1):
        {each.__name__: each for each in (bkt, protocol, prerequisites, growth, once)}[sys.argv[1]](
            *sys.argv[2:]
        )
