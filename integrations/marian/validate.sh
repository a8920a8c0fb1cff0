#!/bin/sh
# For Marian's --valid-script-path. Marian passes only the translations, so the rest comes from the environment:
#   MTQE_MARIAN='-m chrf -r dev.cs'
#   MTQE_MARIAN='-m neural --source dev.en --source-lang en --target-lang cs'
# For paths with spaces, copy this script and write the options in place of the variable.
exec mtqe marian "$1" ${MTQE_MARIAN:?give the options of mtqe marian in this variable}
