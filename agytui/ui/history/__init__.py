"""The History screen, and what each summary dropped."""
