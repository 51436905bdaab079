"""Dividing entities into folds."""

from itertools import chain, filterfalse, pairwise

from verifier.worksheet.labels import Labels


def contiguous_folds(entities: Labels, count: int) -> tuple[Labels, ...]:
    """Runs of entities in their order, the first n mod k of them one longer."""
    size, longer = divmod(len(entities), count)
    starts = [i * size + min(i, longer) for i in range(count + 1)]
    return tuple(entities[start:end] for start, end in pairwise(starts))


def without(entities: Labels, held_out: Labels) -> Labels:
    return tuple(filterfalse(set(held_out).__contains__, entities))


class RoleConflict(ValueError):
    """An entity has two roles in one fit."""


def require_one_role(*roles: Labels) -> None:
    if len(set(chain(*roles))) != sum(map(len, roles)):
        raise RoleConflict("an entity has two roles in one fit")
