#!/bin/sh
exec mtqe moses mteval "$@"
