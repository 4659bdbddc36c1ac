"""What every layer needs: errors, notices, progress, files and array names."""
