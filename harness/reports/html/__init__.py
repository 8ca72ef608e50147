"""HTML for pages and reports. It is built with MarkupSafe, so text from users' files stays text."""
