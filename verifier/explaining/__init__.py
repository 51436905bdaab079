"""Why a claim has its verdict. Nothing here can change whether it passes."""
