"""The pytest plugin. Until it is asked for, it adds one option and imports nothing."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--verifier", action="store_true", help="collect verifier's case files and pages, one test per claim"
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("verifier"):
        config.pluginmanager.import_plugin("verifier.testing.collection")
