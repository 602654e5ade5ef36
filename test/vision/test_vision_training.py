import numpy as np
import pytest

pytest.importorskip("torch", reason="PyTorch is needed only for training")

import torch

from ros_tdbkt.vision.encoding import network_input
from ros_tdbkt.vision.training.examples import Example
from ros_tdbkt.vision.training.optimiser import orthogonalised
from ros_tdbkt.vision.training.pool import Pool
from ros_tdbkt.vision.training.variation import network_inputs, varied


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def numbered(numbers):
    return [Example(*[np.array([number])] * 3) for number in numbers]


def test_the_pool_keeps_the_latest_and_favours_the_hardest():
    pool = Pool(numbered(range(30)), capacity=40, device="cpu")
    pool.add(numbered(range(30, 60)))
    slots, numbers, *_ = pool.draw(40)
    assert sorted(numbers.flatten().tolist()) == list(range(20, 60))
    pool.record(slots, numbers.flatten().float())
    drawn = np.bincount([pool.draw(1)[1].item() for _ in range(2000)])
    assert drawn[50:].sum() > 5 * drawn[20:30].sum() > 0


def test_training_gives_the_network_what_reading_does():
    views = np.random.default_rng(0).integers(0, 200, (2, 33, 65, 3), np.uint8)
    inputs = network_inputs(torch.from_numpy(views).permute(0, 3, 1, 2).float())
    assert inputs.numpy() == pytest.approx(np.stack([network_input(view) for view in views]), abs=1e-5)


def test_a_varied_view_still_has_its_pegs_in_place():
    views = torch.zeros(200, 3, 65, 97)
    views[..., 29:36, 61:68] = 255
    grey = varied(views).mean(dim=1)
    square = (grey > 0.7 * grey[:, 30:35, 62:67].mean(dim=(1, 2), keepdim=True))[:, 26:39, 58:71]
    middles = np.array([np.argwhere(each).mean(axis=0) for each in square.numpy()]) - 6
    assert np.abs(middles.mean(axis=0)).max() < 0.15
    assert 0.2 < middles.std() < 1


def test_a_step_is_the_gradient_without_its_singular_values():
    gradients = torch.randn(3, 16, 40) * torch.tensor([1e-5, 1, 1e3])[:, None, None]
    left, _, right = torch.linalg.svd(gradients, full_matrices=False)
    assert torch.allclose(orthogonalised(gradients), left @ right, atol=2e-3)
