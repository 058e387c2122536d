from functools import cache

import pytest

from derive import catalog


@pytest.fixture(scope="session")
def records():
    """The records of an entry's proofs, each entry being run once."""
    return cache(lambda name: catalog.run(name).records)
