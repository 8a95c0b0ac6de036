import pytest

from tests.checkpoints.trees import put


@pytest.fixture
def shop(home):
    folder = home.path / 'my "shop" 商店\'s'
    put(folder, {"cart.py": "TEA = 450\n", "docs/guide.md": "# Guide\n"})
    return folder
