"""A robot tutor that estimates a learner's skills while they build circuits."""

from pkgutil import extend_path

# The generated msg, srv and action packages may be installed apart from this source.
__path__ = extend_path(__path__, __name__)
__version__ = "0.1.0"
