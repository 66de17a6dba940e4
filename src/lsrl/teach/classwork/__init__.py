"""A class's answers to its worksheets: read from a form's export, marked, and written up."""
