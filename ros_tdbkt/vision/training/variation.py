"""Varies a batch of views on the training device, so that a scene never looks the same twice."""

import torch
from torch import Tensor
from torch.nn.functional import affine_grid, avg_pool2d, grid_sample, interpolate

from ros_tdbkt.vision.encoding import GREY_FLOOR

_BEND_PX = 0.7


def varied(views: Tensor) -> Tensor:
    """Views are by example, colour, row and column, from 0 to 255."""
    return _developed(_lit(_refocused(_bent(views))))


def network_inputs(views: Tensor) -> Tensor:
    """What `network_input` gives for each view."""
    grey = views.mean(dim=(1, 2, 3), keepdim=True) + GREY_FLOOR
    return (views / grey - 1).contiguous(memory_format=torch.channels_last)


def _bent(views: Tensor) -> Tensor:
    """As by a lens, a warped base or a loose snap."""
    height, width = views.shape[2:]
    straight = affine_grid(torch.eye(2, 3, device=views.device)[None], [1, 1, height, width], False)
    shifts = [_clouds(views, 2) * (2 * _BEND_PX / size) for size in (width, height)]
    grid = straight + torch.stack(shifts, dim=-1)[:, 0]
    return grid_sample(views, grid, padding_mode="border", align_corners=False)


def _refocused(views: Tensor) -> Tensor:
    """Mostly sharper, since bending blurs."""
    return torch.lerp(views, avg_pool2d(views, 3, 1, 1, count_include_pad=False), _between(views, -1.2, 0.6))


def _lit(views: Tensor) -> Tensor:
    """Mottled, as real surfaces are, and with spots of glare."""
    mottle = sum(_seldom(views, 0.15) * _clouds(views, blobs) for blobs in (6, 24, 80))
    glare = (_clouds(views, 24) + 0.5 * _clouds(views, 4) - 1).clamp(0, 1) * _seldom(views, 0.8)
    return views * ((1 + mottle) * (1 - glare)) + 255 * glare


def _developed(views: Tensor) -> Tensor:
    """Saturation, colour cast, tone curve, exposure and noise."""
    saturation = _between(views, 0.55, 1.3)[:, 0]
    mixing = saturation * torch.eye(3, device=views.device) + (1 - saturation) / 3
    mixing += 0.03 * torch.randn_like(mixing)
    levels = (mixing / 255 @ views.flatten(2)).view(views.shape).clamp(0, 1)
    gain = (0.27 * _normal(views) - 0.08 + 0.07 * _normal(views, 3)).exp()
    toned = torch.addcmul(_between(views, -12, 25), 255 * gain, levels ** (0.22 * _normal(views)).exp())
    return torch.addcmul(toned.clamp(0, 255), _seldom(views, 9), torch.randn_like(views)).clamp(0, 255)


def _clouds(views: Tensor, blobs: int) -> Tensor:
    coarse = torch.randn(len(views), 1, blobs + 1, blobs + 1, device=views.device)
    return interpolate(coarse, views.shape[2:], mode="bilinear", align_corners=True)


def _between(views: Tensor, low: float, high: float) -> Tensor:
    return views.new_empty(len(views), 1, 1, 1).uniform_(low, high)


def _seldom(views: Tensor, most: float) -> Tensor:
    return most * _between(views, 0, 1) ** 3


def _normal(views: Tensor, colours: int = 1) -> Tensor:
    return views.new_empty(len(views), colours, 1, 1).normal_()
