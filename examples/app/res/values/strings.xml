<resources>
    <string name="app_name" translatable="false">Inbox</string>
    <string name="welcome">Welcome back, %1$s!</string>
    <string name="offline">You\'re offline. Try again later.</string>
</resources>
