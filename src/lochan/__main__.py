from lochan.cli.main import main

main()
