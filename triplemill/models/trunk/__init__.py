"""The frozen encoder that runs once per document and feeds every head."""
