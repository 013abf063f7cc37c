"""The report, served live, with the means to decide on its proposals."""
