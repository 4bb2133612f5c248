#!/bin/sh
# A pretend build, which touches nothing. It succeeds, and its one notice is easy to read past.

echo "Resolving 118 packages"
echo "Compiling 64 source files"
echo "Notice: the --legacy-css flag is no longer supported and will be removed in version 5. Use --css instead."
echo "Minifying scripts and styles"
echo "Wrote 23 files to dist in 2.4s"
