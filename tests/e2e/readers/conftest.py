import pytest


@pytest.fixture(autouse=True)
def without_mineru(in_own_folder):
    """`extract` writes below the test's folder, and never uses a developer's token."""
