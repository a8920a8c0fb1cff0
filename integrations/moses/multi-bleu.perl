#!/bin/sh
exec mtqe moses multi-bleu "$@"
