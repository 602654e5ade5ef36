from array import array

import numpy as np
import pytest
from builtin_interfaces.msg import Time
from sensor_msgs.msg import Image

from ros_tdbkt.errors import InputError
from ros_tdbkt.nodes.images import colour_from_ros, depth_from_ros, image_to_ros


def one_pixel(encoding, data, **more):
    return Image(height=1, width=1, encoding=encoding, step=len(data), data=array("B", data), **more)


@pytest.mark.parametrize(
    ("encoding", "data"),
    [
        ("bgr8", [1, 2, 3]),
        ("bgr8", [1, 2, 3, 0]),
        ("rgb8", [3, 2, 1]),
        ("bgra8", [1, 2, 3, 9]),
        ("rgba8", [3, 2, 1, 9]),
    ],
)
def test_colour_encodings_and_padded_rows(encoding, data):
    assert colour_from_ros(one_pixel(encoding, data)).tolist() == [[[1, 2, 3]]]


def test_depth_comes_out_in_millimetres():
    assert depth_from_ros(one_pixel("16UC1", [2, 188], is_bigendian=1)) == 700
    assert depth_from_ros(one_pixel("32FC1", np.float32(0.75).tobytes())) == 750
    assert depth_from_ros(one_pixel("32FC1", np.float32(np.inf).tobytes())) == 0
    depths = np.arange(6, dtype=np.uint16).reshape(2, 3) * 300
    assert (depth_from_ros(image_to_ros(depths, Time())) == depths).all()


@pytest.mark.parametrize(
    ("image", "cause"), [(one_pixel("mono8", [1]), "bgr8"), (one_pixel("bgr8", [1]), "size")]
)
def test_unusable_images_are_named(image, cause):
    with pytest.raises(InputError, match=cause):
        colour_from_ros(image)
