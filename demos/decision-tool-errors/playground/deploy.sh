#!/bin/sh
# A pretend deployment, which touches nothing. As in many a real script, the clean-up decides the exit code.

upload() {
  echo "Uploading site.tar.gz to staging..."
  echo "ERROR: upload failed: 403 Forbidden (the deploy token has expired)" >&2
  return 1
}

echo "Building site... 42 pages"
upload
echo "Removing temporary files"
