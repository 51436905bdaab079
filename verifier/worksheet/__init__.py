"""The one mechanism: a problem is a class whose quantities are lazy, cached, overridable steps."""

from verifier.values import kinds
from verifier.values.errors import InputError, MissingInput
from verifier.worksheet.inputs import Input, Inputs, SeriesInput, TableInput
from verifier.worksheet.overrides import Overrides
from verifier.worksheet.problem import Problem, mistake
from verifier.worksheet.sheet import Part, Worksheet, helper, step

__all__ = [
    "Input",
    "InputError",
    "Inputs",
    "MissingInput",
    "Overrides",
    "Part",
    "Problem",
    "SeriesInput",
    "TableInput",
    "Worksheet",
    "helper",
    "kinds",
    "mistake",
    "step",
]
