from triplemill.services.cli import main

main()
