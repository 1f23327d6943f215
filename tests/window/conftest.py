import pytest

from tests.rigs.desk import desk_with


@pytest.fixture
def desk():
    with desk_with("dummy") as desk:
        yield desk
