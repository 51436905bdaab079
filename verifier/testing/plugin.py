"""The pytest plugin. Until it is asked for, it adds its options and imports nothing."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--verifier", action="store_true", help="collect verifier's case files and pages, one test per claim"
    )
    parser.addoption(
        "--verifier-plugin",
        action="append",
        default=[],
        metavar="FILE.py",
        help="use the problems that this file defines",
    )


def pytest_configure(config: pytest.Config) -> None:
    for path in config.getoption("verifier_plugin"):
        from verifier.worksheet import InputError, registry

        try:
            registry.load_plugin(config.invocation_params.dir / path)
        except InputError as error:
            raise pytest.UsageError(str(error)) from None
    if config.getoption("verifier"):
        config.pluginmanager.import_plugin("verifier.testing.collection")
