"""Words that name a personality type are removed: they would give a label away without saying anything."""

import re

TYPE_WORDS = re.compile(
    r"""
    (?=[eixnstfjpa])(?:
        [eix][nsx][tfx][jpx](?:-[at])?(?:['’]?s)?(?![a-z])     # INTJ, xNFPs, ENTP-A, also inside a user name
      | (?<![a-z])(?:
            [nstf][ei]                                         # cognitive functions: Ni, Te
          | [ns][tfjp]s?                                       # temperaments: NT, SJs
          | (?:intro|extr[ao]|ambi)ver[st][a-z]*
        )(?![a-z])
    )
    """,
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)


def mask_types(text: str) -> str:
    """Spaces are evened out too, so that a gap does not show where a word was."""
    return " ".join(TYPE_WORDS.sub(" ", text).split())
