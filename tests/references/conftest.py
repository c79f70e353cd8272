import pytest

from isocall.pipeline import load_model
from isocall.project import Project
from toolchain import REPOSITORY


@pytest.fixture(scope="session")
def model():
    return load_model(Project(REPOSITORY))
