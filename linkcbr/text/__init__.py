"""Words, stems and languages."""
