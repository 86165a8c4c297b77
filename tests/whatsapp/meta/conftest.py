import pytest

from tests.on_meta import MetaCustomer, switch_to


@pytest.fixture(autouse=True)
def on_meta(meta, settings):
    switch_to(meta, settings)


@pytest.fixture
def customer(meta):
    return MetaCustomer(meta)


@pytest.fixture
def other(meta):
    return MetaCustomer(meta)
