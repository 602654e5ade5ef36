"""The export, in the real pyBKT. `scripts/test --all` installs it."""

import pytest


def test_pybkt_fits_the_export_unchanged(tdbkt, tmp_path):
    models = pytest.importorskip("pyBKT.models", reason="run scripts/test --all")
    tdbkt("study", "simulate", "--participants", 8)
    tdbkt("export", "simulated")
    table, model = str(tmp_path / "export" / "pybkt.csv"), models.Model(seed=0, num_fits=1, parallel=False)
    model.fit(data_path=table)
    assert len(model.fit_model) == 17
    assert model.params()["value"].between(0, 1).all()
    assert model.evaluate(data_path=table, metric="auc") > 0.6
