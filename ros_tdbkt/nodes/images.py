"""Paired conversions between arrays and ROS images."""

from array import array

import cv2
import numpy as np
from builtin_interfaces.msg import Time
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from ros_tdbkt.errors import InputError
from ros_tdbkt.vision.images import Array, decode_image, reuse_frame_memory

COLOURS = {
    "bgr8": (3, None),
    "rgb8": (3, cv2.COLOR_RGB2BGR),
    "bgra8": (4, cv2.COLOR_BGRA2BGR),
    "rgba8": (4, cv2.COLOR_RGBA2BGR),
}
DEPTHS = {"16UC1": ("u2", 1), "mono16": ("u2", 1), "32FC1": ("f4", 1000)}
PREVIEW_WIDTH = 960
DEPTH_WIDTH = 480  # Finer depth than this would only cost time.

reuse_frame_memory()  # For every node that sends or takes frames.


def image_to_ros(pixels: Array, stamp: Time) -> Image:
    """8-bit BGR, or 16-bit depth in millimetres."""
    height, width = pixels.shape[:2]
    image = Image(header=Header(stamp=stamp, frame_id="camera"), height=height, width=width)
    image.encoding, image.step = "bgr8" if pixels.ndim == 3 else "16UC1", pixels[0].nbytes
    image.data.frombytes(np.ascontiguousarray(pixels).data.cast("B"))
    return image


def picture_from_ros(image: Image | CompressedImage) -> Array:
    return (
        colour_from_ros(image)
        if isinstance(image, Image)
        else decode_image(image.data.tobytes(), "a compressed frame")
    )


def preview_to_ros(pixels: Array, header: Header) -> CompressedImage:
    scale = min(1, PREVIEW_WIDTH / pixels.shape[1])
    small = cv2.resize(pixels, None, fx=scale, fy=scale)
    jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 80])[1]
    return CompressedImage(header=header, format="jpeg", data=array("B", jpeg.tobytes()))


def colour_from_ros(image: Image) -> Array:
    if image.encoding not in COLOURS:
        raise InputError(f"images are {image.encoding!r}, but must be one of {', '.join(COLOURS)}")
    channels, to_bgr = COLOURS[image.encoding]
    pixels = _rows(image, channels).reshape(image.height, image.width, channels)
    return pixels if to_bgr is None else cv2.cvtColor(pixels, to_bgr)


def depth_from_ros(image: Image) -> Array:
    """In millimetres, with zero for no reading."""
    if image.encoding not in DEPTHS:
        raise InputError(f"depth images are {image.encoding!r}, but must be one of {', '.join(DEPTHS)}")
    code, to_mm = DEPTHS[image.encoding]
    kind = np.dtype((">" if image.is_bigendian else "<") + code)
    shrink = max(1, image.width // DEPTH_WIDTH)
    depths = _rows(image, kind.itemsize).view(kind)[::shrink, ::shrink]
    return np.nan_to_num(depths.astype(np.float32) * to_mm, posinf=0, neginf=0)


def _rows(image: Image, pixel_bytes: int) -> Array:
    used = image.width * pixel_bytes
    if not used or not image.height or len(image.data) != image.height * image.step or image.step < used:
        raise InputError("an image's data do not match its size")
    return np.frombuffer(image.data, np.uint8).reshape(image.height, image.step)[:, :used]
