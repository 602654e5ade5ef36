"""What light, lens and sensor do to a picture."""

import cv2
import numpy as np

from ros_tdbkt.vision.images import Array
from ros_tdbkt.vision.render.textures import clouds


def photograph(image: Array, rng: np.random.Generator) -> Array:
    """Uneven light, glare, blur, sharpening and compression."""
    light = np.exp(rng.uniform(0, 0.22) * clouds(rng, image.shape, 1, 1))
    if rng.random() < 0.3:
        edge = clouds(rng, image.shape, 2, 1) * rng.uniform(2, 10) - 1
        light *= 1 - rng.uniform(0.15, 0.55) * edge.clip(0, 1)
    image = cv2.multiply(image, cv2.merge([light] * 3), dtype=cv2.CV_8U)
    if rng.random() < 0.25:
        glare = (clouds(rng, image.shape, 4, 3) - 0.6).clip(0, 1.3) * rng.uniform(20, 90)
        image = cv2.add(image, cv2.merge([glare] * 3), dtype=cv2.CV_8U)
    if rng.random() < 0.6:
        across, down = 0.3 + 1.0 * rng.random() ** 2 * rng.uniform(0.6, 1, 2)
        image = cv2.GaussianBlur(image, (7, 7), sigmaX=across, sigmaY=down)
    if rng.random() < 0.3:
        amount = rng.uniform(0.2, 1)
        image = cv2.addWeighted(image, 1 + amount, cv2.blur(image, (3, 3)), -amount, 0)
    if rng.random() < 0.4:
        packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 95))])[1]
        image = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    return image


def develop(image: Array, rng: np.random.Generator) -> Array:
    """Saturation, colour cast, exposure, tone curve and noise. Cheap enough to redo at every use."""
    saturation = rng.uniform(0.6, 1.25)
    mixing = saturation * np.eye(3) + (1 - saturation) / 3 + rng.normal(0, 0.025, (3, 3))
    gain = np.exp(rng.normal(-0.08, 0.25) + rng.normal(0, 0.06, 3))
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0, 0.2))
    curve = (255 * gain * levels + rng.uniform(-10, 22)).clip(0, 255).astype(np.uint8)
    toned = cv2.LUT(cv2.transform(image, mixing), curve[None])
    noise = np.frombuffer(rng.bytes(image.size), np.uint8).reshape(image.shape)
    amount = 0.1 * rng.random() ** 2
    return cv2.addWeighted(toned, 1, noise, amount, -127.5 * amount)


def nudge(image: Array, rng: np.random.Generator) -> Array:
    """Moves the picture by whole pixels, as a slightly different calibration would."""
    left, top = rng.integers(3, size=2)
    return cv2.copyMakeBorder(image, 1, 1, 1, 1, cv2.BORDER_REPLICATE)[top:, left:][
        : len(image), : image.shape[1]
    ]
