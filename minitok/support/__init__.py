"""All that is not about tokens: limits, messages, files and who owns them, and downloads."""
