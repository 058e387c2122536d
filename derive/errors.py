"""The errors that input can cause. Each is a `DeriveError`."""


class DeriveError(Exception):
    """Something is wrong with what was given to `derive`."""


class LimitExceeded(DeriveError):
    """The input, or the work that it needs, is past a limit in `derive.limits`."""


class MalformedProof(DeriveError):
    """A saved proof does not have the shape of one."""
