"""What a key sets off when it takes dialogs or time. A `Problem` ends a flow with a message."""
