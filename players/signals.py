from django.dispatch import Signal

# Sent with `league`, inside the import's transaction, for the apps that players may not import.
stats_imported = Signal()
