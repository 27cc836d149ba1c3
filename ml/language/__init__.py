"""What is known about English words without a neural model: tags, forms, levels, senses."""
