<resources>
    <string name="welcome">Willkommen zurück, %1$s!</string>
    <string name="offline">Du bist offline. Versuch\'s später noch einmal.</string>
</resources>
