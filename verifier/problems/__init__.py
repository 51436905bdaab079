"""The mathematics: one module or small package per problem, with no I/O. `common` has what several share."""
