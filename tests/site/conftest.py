import pytest


@pytest.fixture
def book(site, request):
    """The handbook of the module's `HARNESS`."""
    return site(request.module.HARNESS)
